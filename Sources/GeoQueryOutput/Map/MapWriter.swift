import GeoQuery
import GeoQueryFiles

/// Gathers the results, then writes a self-contained SVG map that is fitted to them and to the query.
struct MapWriter: ResultWriter {
  /// Up to this many points are drawn large, with their names.
  private static var mostMarkers: Int { 300 }

  private let output: Output
  private let query: Query
  /// The files whose other documents are drawn in grey, each with its location's field.
  private let surroundings: [(file: DataFile, field: FieldPath)]
  private let basemap: DataFile?
  private var results = MapShape()
  private var markers: [MapPicture.Marker] = []
  private var areas: [MapPicture.Area] = []
  private var resultCount = 0
  private var unlocatedCount = 0

  init(output: Output, query: Query, surroundings: [(DataFile, FieldPath)], basemap: DataFile?) {
    (self.output, self.query, self.basemap) = (output, query, basemap)
    self.surroundings = surroundings
  }

  mutating func write(_ document: Document, location: LocatedResult?) {
    let figure =
      location.map { location in location.source.withPacked { MapShape(at: location.path, in: $0) } }
      ?? MapShape()
    resultCount += 1
    if figure.points.isEmpty, figure.hasOnlyPoints { unlocatedCount += 1 }
    results.points += figure.points
    results.lines += figure.lines
    results.polygons += figure.polygons
    guard results.points.count <= Self.mostMarkers, markers.count <= Self.mostMarkers else { return }
    let name = ["name", "title", "Name", "NAME", "label"].lazy.compactMap { document[$0]?.stringValue }.first
    let title = name ?? (document["_id"] ?? document["id"]).map { $0.stringValue ?? $0.json } ?? ""
    if let name, !figure.polygons.isEmpty, areas.count < Self.mostMarkers {
      areas.append(MapPicture.Area(name: name, rings: figure.polygons.compactMap(\.first)))
    }
    markers += figure.points.map {
      MapPicture.Marker(place: $0, title: title.abbreviated, isNamed: name != nil)
    }
  }

  func finish() throws {
    let shapes = query.visibleShapes.map(\.shape)
    let (figures, bounds) = (shapes.map(MapShape.init), nearBounds.map(MapShape.init))
    // A near query's bound says little about where its first few results are.
    let isBoundLoose = resultCount > 0 && (query.limit == resultCount || query.near?.isMaximumImplied == true)
    let view = view(showing: figures + (isBoundLoose ? [] : bounds))
    var picture = MapPicture(view: view, resultCount: resultCount, unlocatedCount: unlocatedCount)
    if let basemap {
      let (file, field) = try basemap.requireLocation()
      _ = try picture.basemap.add(field, of: file)
      // A view without land is open sea, unless the basemap has only lines.
      picture.hasSea = !picture.basemap.areas.isEmpty || picture.basemap.isEmpty
    }
    var (others, documentCount) = (picture.others, 0)
    for (file, field) in surroundings {
      // A scan that stopped at its limit has not objected to what follows.
      var file = file
      file.skipsInvalidRecords = true
      documentCount += try others.add(field, of: file)
    }
    if documentCount > resultCount { picture.others = others }
    picture.areas = areas
    for figure in figures + bounds { picture.shapes.add(figure) }
    picture.centers = centers + figures.flatMap(\.points).prefix(Self.mostMarkers)
    var crowd = results
    if results.points.count <= Self.mostMarkers { (picture.markers, crowd.points) = (markers, []) }
    picture.matches.add(crowd)
    try output.write(picture.svg)
  }

  private var centers: [PlanarPoint] {
    let circles = query.visibleShapes.compactMap {
      if case .circle(let circle) = $0.shape { circle.center.planar } else { nil }
    }
    switch query.near?.measure {
    case .spherical(let center, _, _)?: return [center.planar]
    case .planar(let center, _, _)?: return center.isOnEarth ? [center] : []
    case nil: return Array(circles.prefix(Self.mostMarkers))
    }
  }

  private var nearBounds: [GeoShape] {
    switch query.near?.measure {
    case .spherical(let center, _, let max?)?:
      (try? Circle(center: center, radius: max)).map { [.circle($0)] } ?? []
    case .planar(let center, _, let max?)?: [.disc(center: center, radius: max)]
    case .spherical?, .planar?, nil: []
    }
  }

  private func view(showing figures: [MapShape]) -> MapView {
    var places = centers
    for figure in figures + [results] { figure.forEachLandmark { places.append($0) } }
    let hasExtent = places.contains { $0 != places[0] }
    return MapView(
      fitting: places, leastRadians: Distance.meters(hasExtent ? 10 : 5000).radians,
      isWholeEarth: figures.contains(where: \.needsWholeEarth))
  }
}
