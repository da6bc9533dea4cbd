from cardcore_tournaments.cli import main

main()
