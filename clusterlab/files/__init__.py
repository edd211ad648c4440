"""Reading tables as people save them, and writing files safely.

`grid` turns a file into cells of text, `layout` finds the table among them, and `numbers` reads its numbers.
"""
