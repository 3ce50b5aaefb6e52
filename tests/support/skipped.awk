# Lists the tests that were skipped under their reasons, from CTest's LastTest.log.
sub(/^[0-9]+\/[0-9]+ Test: /, "") { test = $0 }
sub(/^SKIPPED: /, "") && !seen[test]++ { tests[$0] = tests[$0] "\n  " test }
END { for (reason in tests) print "\nSkipped, because " reason ":" tests[reason] }
