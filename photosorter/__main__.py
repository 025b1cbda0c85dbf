from photosorter.cli import main

main()
