"""Safe writes, archives, and tables as people save them. Nothing here knows of games."""
