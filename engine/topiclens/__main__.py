from topiclens.cli import main

main()
