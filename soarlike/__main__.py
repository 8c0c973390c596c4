from soarlike.cli.main import main

main()
