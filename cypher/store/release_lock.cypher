// Give a lock up, or break a dead holder's. It waits for that holder's open writes to end.
// Example: $token = 'a1'
MATCH (lock:IsocliqueLock {token: $token})
DELETE lock
