# The parts are linked in, because a DLL would keep an operator new of its own.
flipbook_tests(LINKS flipbook_api)
