flipbook_part(clips SMALL USES timeline image pack platform)
