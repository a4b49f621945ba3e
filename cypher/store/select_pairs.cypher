// Follows the user's own query, whose columns are named `one` and `other` by now, and turns its
// rows into two lists. A mixed list hides each value's type, or the planner would refuse id().
WITH head([one, 0, '']) AS one, head([other, 0, '']) AS other
WHERE one IS NOT NULL AND other IS NOT NULL
RETURN collect(CASE WHEN one IS :: NODE THEN id(one) ELSE one END) AS sources,
       collect(CASE WHEN other IS :: NODE THEN id(other) ELSE other END) AS targets,
       sum(toInteger(one IS :: NODE) + toInteger(other IS :: NODE)) AS nodes
