// End a writer's open transactions, which keep their locks for as long as the server believes in
// their connection. With a $lane, only that lane's attempts before $attempt.
// Example: $token = 'a1', $lane = null, $attempt = 0
SHOW TRANSACTIONS YIELD transactionId AS abandoned, metaData
WHERE metaData.isoclique = $token
  AND ($lane IS NULL OR metaData.lane = $lane AND metaData.attempt < $attempt)
TERMINATE TRANSACTIONS abandoned YIELD message
RETURN count(*) AS ended
