"""The one place that reads users' files.

`text` turns bytes into text, `rows` finds the objects in it (through `json_rows` or `table_rows`), `records` and
`responses` give each its id, and `pairs` joins the two. JSON text is handed on as it was written.
"""
