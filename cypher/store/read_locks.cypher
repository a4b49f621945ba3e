// Everyone else who holds or wants a graph, and the seconds since their last heartbeat.
// Example: $graph = 'web', $token = 'a1'
MATCH (lock:IsocliqueLock {graph: $graph, lane: 0})
WHERE lock.token <> $token
RETURN properties(lock) AS holder, (timestamp() - lock.seen) / 1000.0 AS silence
