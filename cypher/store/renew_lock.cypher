// The heartbeat.
// Example: $token = 'a1'
MATCH (lock:IsocliqueLock {token: $token, lane: 0})
SET lock.seen = timestamp()
