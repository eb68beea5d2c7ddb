"""Reads the same consignments from three encodings, keeping the good rows and setting the bad ones aside."""

import rowcall

layout = rowcall.Layout("layout.json")
params = {"load_id": 52}

result = rowcall.read("utf-8.txt", layout, params=params)
rows = result["consignment"].to_pylist()
for row in rows:
    print("loaded:", *row.values(), sep="  ")
for reject in result.rejects.to_pylist():
    print("set aside: line {line}, {code}: {message}\n  {raw}".format_map(reject))

# UTF-16 shows in its byte-order mark. Windows-1252 does not show, so it has to be named.
for name, encoding in [("utf-16.txt", None), ("windows-1252.txt", "windows-1252")]:
    other = rowcall.read(name, layout, params=params, encoding=encoding)
    print(name, "gives the same rows:", other["consignment"].to_pylist() == rows)
