flipbook_part(frames USES formats image LINKS Threads::Threads)
