std = "luajit+love"
max_line_length = 100
include_files = { "bindings/**/*.lua", "samples/**/*.lua", "tests/**/*.lua" }
