flipbook_part(clips USES formats image platform)
