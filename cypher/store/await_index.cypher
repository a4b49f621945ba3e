// Wait until the index is filled. It may be a user's equal index, under another name.
CALL db.awaitIndexes(86400)
