"""Reading tables as people save them, and writing files safely.

`grid` turns a file into `cells`, `header` and `layout` find the `table` among them, and `spelling` and
`numbers` read its numbers.
"""
