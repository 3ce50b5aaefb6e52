flipbook_part(check USES api units LINKS Threads::Threads)
