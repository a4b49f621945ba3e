// What these links say that they stand for. A weight that is no integer reads as -1, and `ends`
// that are no list of the vertices' kind of id as an empty list.
// Example: $relationships = [5], $texts = false
UNWIND $relationships AS wanted
OPTIONAL MATCH ()-[link:LINK]->()
WHERE id(link) = wanted
WITH link.weight AS weight, link.ends AS ends
WITH CASE WHEN weight IS :: INTEGER NOT NULL THEN weight ELSE -1 END AS weight,
     CASE WHEN $texts AND ends IS :: LIST<STRING> NOT NULL THEN ends
          WHEN NOT $texts AND ends IS :: LIST<INTEGER> NOT NULL THEN ends
          ELSE [] END AS ends
RETURN collect(weight) AS weights, collect(ends) AS ends
