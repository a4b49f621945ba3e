// Follows the user's own query, whose columns are named `one` and `other` by now, and turns its
// rows into two lists. A map hides each value's type from the planner, which would refuse id().
WITH {value: one}.value AS one, {value: other}.value AS other
WHERE one IS NOT NULL AND other IS NOT NULL
RETURN collect(CASE WHEN one IS :: NODE THEN id(one) ELSE one END) AS sources,
       collect(CASE WHEN other IS :: NODE THEN id(other) ELSE other END) AS targets,
       sum(toInteger(one IS :: NODE) + toInteger(other IS :: NODE)) AS nodes
