// Everyone else who holds or wants a graph, and the seconds since their last heartbeat. Also the
// locks of graphs that do not exist, as a killed `drop` may leave one.
// Example: $graph = 'web', $token = 'a1'
MATCH (lock:IsocliqueLock {lane: 0})
WHERE lock.token <> $token
  AND (lock.graph = $graph OR NOT EXISTS { (:IsocliqueGraph {name: lock.graph}) })
RETURN properties(lock) AS holder, (timestamp() - lock.seen) / 1000.0 AS silence
