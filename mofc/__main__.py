from mofc.cli.app import main

main()
