flipbook_part(clips USES timeline image platform)
