flipbook_part(clips USES timeline image pack platform)
