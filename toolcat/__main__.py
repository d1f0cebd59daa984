from toolcat.cli import run

run()
