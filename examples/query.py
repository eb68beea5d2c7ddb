"""Prints the answers to some queries on a SQLite file, which is the first argument."""

import sqlite3
import sys

database = sqlite3.connect(sys.argv[1])
for query in sys.argv[2:]:
    print(f"\n{query}")
    for row in database.execute(query):
        print("", *row, sep="  ")
