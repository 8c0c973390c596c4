from soarlike.cli.start import main

main()
