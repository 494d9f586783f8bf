import GeoQuery
import Testing

@testable import GeoQueryFiles
@testable import GeoQueryOutput

struct MapTests {
  private func isFilled(_ place: PlanarPoint, by figure: MapShape, in view: MapView) -> Bool {
    let tracer = PathTracer(view: view, edges: figure.edges)
    let rings = figure.polygons.joined().flatMap {
      tracer.trace(ring: $0, fillingLeftSide: figure.fillsLeftSide)
    }
    let pixel = view.pixel(of: place)
    let edges = rings.flatMap { zip($0, $0.dropFirst() + $0.prefix(1)) }
    let crossings = edges.count { a, b in
      guard (a.y > pixel.y) != (b.y > pixel.y) else { return false }
      let share: Double = (pixel.y - a.y) / (b.y - a.y)
      return pixel.x < a.x + (b.x - a.x) * share
    }
    return crossings % 2 == 1
  }

  @Test(arguments: [
    #"{"$centerSphere": [[180, -17], 0.3]}"#, #"{"$centerSphere": [[30, 85], 0.4]}"#,
    #"{"$centerSphere": [[-100, -40], 1.3]}"#, #"{"$centerSphere": [[170, 5], 2.9]}"#,
    #"{"$box": [[170, -50], [-170, 60]]}"#, #"{"$center": [[175, 80], 30]}"#,
    #"{"$polygon": [[0, 0], [40, 50], [40, 0], [0, 50]]}"#,
    #"{"$geometry": {"type": "Polygon", "coordinates": [[[140, 30], [-140, 30], [-140, 60], [140, 60], [140, 30]]]}}"#,
    #"{"$geometry": {"type": "Polygon", "coordinates": [[[0, -50], [120, -50], [-120, -50], [0, -50]]]}}"#,
    #"{"$geometry": {"type": "Polygon", "coordinates": [[[0, 0], [0, 40], [40, 0], [0, 0]]], "crs": {"type": "name", "properties": {"name": "urn:x-mongodb:crs:strictwinding:EPSG:4326"}}}}"#,
  ])
  func `the area that is painted is the area that matches`(shape: String) throws {
    let query = try Query(filter: #"{"at": {"$geoWithin": \#(shape)}}"#)
    let (prepared, figure) = (try PreparedQuery(query), MapShape(query.visibleShapes[0].shape))
    var landmarks: [PlanarPoint] = []
    figure.forEachLandmark { landmarks.append($0) }
    for isWholeEarth in [figure.needsWholeEarth, true] {
      let view = MapView(fitting: landmarks, leastRadians: 1e-6, isWholeEarth: isWholeEarth)
      var (inside, wrong) = (0, 0)
      for index in 0..<288 {
        let place = PlanarPoint(x: Double(index % 24) * 15 - 172.7, y: Double(index / 24) * 15 - 82.3)
        guard view.shows(view.pixel(of: place)) else { continue }
        let matches = try prepared.matches(["at": place.value])
        inside += matches ? 1 : 0
        wrong += matches == isFilled(place, by: figure, in: view) ? 0 : 1
      }
      #expect(inside > 0)
      #expect(wrong == 0)
    }
  }

  @Test func `places on both sides of the antimeridian are drawn side by side`() {
    let (west, east) = (PlanarPoint(x: 179, y: -17), PlanarPoint(x: -179, y: -17))
    let view = MapView(fitting: [west, east], leastRadians: 1e-6, isWholeEarth: false)
    #expect(view.pixel(of: west).x < 100 && view.pixel(of: east).x > 800)
    let meters = (view.pixel(of: east) - view.pixel(of: west)).length * view.metersPerPixel
    #expect(abs(meters - 212_671) < 50)
    #expect(Graticule(view: view).labels.contains { $0.svg.contains(">180°<") })
  }

  @Test func `a wide circle about a pole is drawn around it`() throws {
    let figure = try MapShape(
      .circle(Circle(center: Coordinate(latitude: -90, longitude: 0), radius: .kilometers(6000))))
    let view = MapView(
      fitting: figure.polygons[0][0], leastRadians: 1e-6, isWholeEarth: figure.needsWholeEarth)
    #expect((view.pixel(of: PlanarPoint(x: 0, y: -90)) - view.size / 2).length < 1)
  }

  @Test func `matching areas are named, and the key lists only what is drawn`() throws {
    let file = try DataFile(path: samplePath("countries.geojson"))
    #expect(try file.output(.svg, of: Query(filter: #"{"name": "Chad"}"#)).contains(">Chad</text>"))
    #expect(try !DataFile(#"{"at":[1.5,2]}"#).output(.svg).contains("other documents"))
  }

  @Test func `a crowd of points makes a small picture`() {
    var layer = MapLayer(view: MapView(fitting: [], leastRadians: 1, isWholeEarth: true))
    for index in 0..<60_000 { layer.add(dot: Pixel(Double(index % 300) * 3, Double(index / 300) * 2.2)) }
    #expect((10_000..<120_000).contains(layer.dotsSVG(color: "red", diameter: 4).utf8.count))
  }

  @Test func `a name is text in the picture, and the other documents are drawn too`() throws {
    let file = try DataFile(#"{"name":"<a>&\u001b","at":[1.5,2]} {"name":"near","at":[1.6,2]}"#)
    let svg = try file.output(
      .svg, of: Query(filter: #"{"at": {"$geoWithin": {"$center": [[1.5, 2], 0.09]}}}"#))
    #expect(svg.contains(#"<title>&lt;a&gt;&amp;\u{1b}</title>"#))
    #expect(svg.contains(">1 match<") && svg.contains(">other documents<") && svg.contains(" km<"))
    #expect(!svg.contains("near"))
  }
}
