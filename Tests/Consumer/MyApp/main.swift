import GeoQuery

let area = try Circle(center: Coordinate(latitude: 42.3, longitude: -71.1), radius: .meters(6371))
let query = try Query(KinveyQuery(format: "_geoloc = %@ AND stars >= %d", area, 4))
print(try MongoQuery(query).filter)

let places = LocalCollection([
  ["name": "Near and good", "stars": 5, "_geoloc": [-71.11, 42.31]],
  ["name": "Near and poor", "stars": 2, "_geoloc": [-71.11, 42.31]],
  ["name": "Far and good", "stars": 5, "_geoloc": [2.35, 48.85]],
])
for place in try places.find(query) { print(place) }
