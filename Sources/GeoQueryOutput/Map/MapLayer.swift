import GeoQuery
import GeoQueryFiles

/// Dots and outlines of one colour. Its size is bounded, however many are added.
struct MapLayer {
  private let view: MapView
  private var taken: PixelGrid
  /// At most one to a pixel.
  private(set) var dots: [Pixel] = []
  private(set) var areas = ""
  private(set) var lines = ""
  /// The bytes of path data after which further outlines are drawn as dots.
  private let budget: Int

  private static var mostDots: Int { 12_000 }

  init(view: MapView, budget: Int = 250_000) {
    (self.view, self.budget, taken) = (view, budget, PixelGrid(size: view.size))
  }

  var isEmpty: Bool { dots.isEmpty && areas.isEmpty && lines.isEmpty }

  mutating func add(dot pixel: Pixel) { if taken.claim(pixel) { dots.append(pixel) } }

  mutating func add(_ figure: MapShape) {
    let tracer = PathTracer(view: view, edges: figure.edges)
    for point in figure.points { add(dot: view.pixel(of: point)) }
    for line in figure.lines {
      if let data = pathData(tracer.trace(line: line), isClosed: false) { lines += data }
    }
    for polygon in figure.polygons {
      let rings = polygon.flatMap { tracer.trace(ring: $0, fillingLeftSide: figure.fillsLeftSide) }
      if let data = pathData(rings, isClosed: true) { areas += "<path d=\"\(data)\"/>\n" }
    }
  }

  /// An outline too small to see becomes a dot.
  private mutating func pathData(_ paths: [[Pixel]], isClosed: Bool) -> String? {
    guard let first = paths.first?.first else { return nil }
    let isVisible = paths.joined().contains { ($0 - first).length > 1.5 }
    if isVisible, areas.utf8.count + lines.utf8.count < budget { return paths.svgPath(isClosed: isClosed) }
    add(dot: paths.joined().first { view.shows($0) } ?? first)
    return nil
  }

  func outlinesSVG(stroke: String, width: Double, fill: String, opacity: Double) -> String {
    guard !areas.isEmpty || !lines.isEmpty else { return "" }
    return """
      <g stroke="\(stroke)" stroke-width="\(width)" fill="\(fill)" fill-opacity="\(opacity)" fill-rule="evenodd">
      \(areas)\(lines.isEmpty ? "" : "<path fill=\"none\" d=\"\(lines)\"/>\n")</g>

      """
  }

  /// Crowded dots are drawn smaller, and then thinned until they just touch.
  func dotsSVG(color: String, diameter: Double) -> String {
    guard !dots.isEmpty else { return "" }
    var (kept, spacing) = (dots, 1.0)
    while kept.count > Self.mostDots {
      spacing += 0.5
      var cells = PixelGrid(size: view.size / spacing + 1)
      kept = dots.filter { cells.claim($0 / spacing) }
    }
    let width = max(spacing * 1.5, dots.count > 4000 ? 2 : dots.count > 800 ? diameter * 0.75 : diameter)
    let unit = kept.count > 4000 ? 1.0 : 10
    let points = kept.map { ($0 * unit).rounded(.toNearestOrEven) / unit }.sorted {
      (Int($0.y), $0.x) < (Int($1.y), $1.x)
    }
    let steps = zip([.zero] + points, points).map { "m\(($1 - $0).x.svg) \(($1 - $0).y.svg)h0" }
    return
      "<path stroke=\"\(color)\" stroke-width=\"\(width.svg)\" stroke-linecap=\"round\" d=\"\(steps.joined())\"/>\n"
  }
}

/// Which pixels of a picture are taken.
struct PixelGrid: Sendable {
  private let size: Pixel
  private var isTaken: [Bool]

  init(size: Pixel) {
    self.size = size.rounded(.up)
    isTaken = Array(repeating: false, count: Int(self.size.x * self.size.y))
  }

  /// Takes the pixel, and returns whether it is in the picture and was free.
  mutating func claim(_ pixel: Pixel) -> Bool {
    guard pixel.x >= 0, pixel.y >= 0, pixel.x < size.x, pixel.y < size.y else { return false }
    let index = Int(pixel.y) * Int(size.x) + Int(pixel.x)
    defer { isTaken[index] = true }
    return !isTaken[index]
  }
}

extension MapLayer {
  /// Adds the locations of all of a file's documents, and returns how many documents it has.
  mutating func add(_ field: FieldPath, of file: DataFile) throws(QueryError) -> Int {
    let task = PlotTask(field: field, view: view)
    var count = 0
    _ = try file.lenient.scan(task) { block in
      count += block.documentCount
      for pixel in block.report { add(dot: pixel) }
      for document in block.documents { add(document.withPacked { MapShape(at: task.path, in: $0) }) }
      return true
    }
    return count
  }
}

extension MapShape {
  init(at path: CompiledPath, in document: PackedValue) {
    self.init()
    for value in path.values(in: document) { add(value) }
  }
}

/// Projects points where they are read, and selects the documents that have outlines.
private struct PlotTask: RecordTask {
  let keys: [String]
  let path: CompiledPath
  private let view: MapView
  private var taken: PixelGrid
  private var pixels: [Pixel] = []

  init(field: FieldPath, view: MapView) {
    (keys, path, self.view, taken) = ([field.root], CompiledPath(field), view, PixelGrid(size: view.size))
  }

  mutating func select(_ document: PackedValue) -> Double? {
    let figure = MapShape(at: path, in: document)
    guard figure.hasOnlyPoints else { return 0 }
    for point in figure.points {
      let pixel = view.pixel(of: point)
      if taken.claim(pixel) { pixels.append(pixel) }
    }
    return nil
  }

  mutating func finishBlock() -> [Pixel] {
    defer { pixels = [] }
    return pixels
  }
}
