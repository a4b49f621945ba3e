// Ask to write a graph: a node per writing thread, and lane 0 for the heartbeat.
// Example: $token = 'a1', $lanes = 2, $holder = {graph: 'web', host: 'lab', pid: 4242}
UNWIND range(0, $lanes) AS lane
MERGE (lock:IsocliqueLock {token: $token, lane: lane})
SET lock += $holder, lock.step = 0, lock.seen = timestamp()
