# How obstacles are remembered. Lengths are in metres and times in seconds.

# How long one is kept after it was last seen.
memory: 4.0
# How many sightings make one believed.
sightings: 4
# Further ones are ignored: their distance is too uncertain, and they will have moved.
range: 2.5
# How far one may move in a second.
wander: 0.2
