// Opens every write. No row: the lock was lost. Not `fresh`: this step has already committed.
// The first SET takes the node's write lock, so that the read after it is not stale.
// Example: $token = 'a1', $lane = 1, $step = 7
MATCH (lock:IsocliqueLock {token: $token, lane: $lane})
SET lock.seen = timestamp()
WITH lock, lock.step < $step AS fresh
SET lock.step = $step
RETURN fresh
