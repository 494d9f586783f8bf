import GeoQuery

/// One path of a request's includes, with the paths that go on from it.
///
/// ``fetch(for:in:by:)`` reads the objects, with one query for each class and level. Writing then replaces pointers.
final class IncludeTree: ParseInclusion {
  /// What all the paths of a request share.
  private final class Fetched {
    var objects: [ParsePointer: Document] = [:]
    var asked: Set<ParsePointer> = []
    var classes: [String: ParseClass] = [:]
    let budget: Budget
    let meter: ReplyMeter

    init(for reading: ParseReading) { (budget, meter) = (reading.store.budget, reading.meter) }
  }

  /// Something at a path, whose fields a longer path looks into.
  private enum Holder {
    case object(Document, className: String)
    case plain(Document)
  }

  private let path: [String]
  private let fetched: Fetched
  private var children: [IncludeTree] = []
  private var holders: [Holder] = []
  private var pointers: [ParsePointer] = []
  /// How the objects at this path are shown, by class.
  private var views: [String: ClassView] = [:]

  private init(path: [String], fetched: Fetched) {
    self.path = path
    self.fetched = fetched
  }

  /// Reads all that `selection` includes in `results`, or returns `nil` if it includes nothing.
  static func fetch(for results: ParseReading.Results, in selection: KeySelection, by reading: ParseReading)
    throws
    -> IncludeTree?
  {
    guard !selection.includePaths.isEmpty else { return nil }
    let root = IncludeTree(path: [], fetched: Fetched(for: reading))
    try root.grow(selection.includePaths)
    let className = results.view.parseClass.name
    root.views[className] = results.view
    root.holders = results.objects.map { .object($0, className: className) }

    let keys = root.keysBelow(in: selection)
    var parents = [root]
    while case let level = parents.flatMap(\.children), !level.isEmpty {
      for parent in parents {
        for child in parent.children { try child.findPointers(under: parent) }
      }
      try root.read(level.flatMap(\.pointers), keys: keys, by: reading)
      for node in level { try node.takeObjects(selection, reading) }
      parents = level
    }
    return root
  }

  private func grow(_ paths: [[String]]) throws(LimitExceeded) {
    var count = 0
    for path in paths {
      guard path.count <= RequestLimits.includeDepth else {
        throw .work("an include goes more than \(RequestLimits.includeDepth) levels deep")
      }
      var node = self
      for key in path {
        if let child = node.children.first(where: { $0.path.last == key }) {
          node = child
          continue
        }
        count += 1
        guard count <= RequestLimits.includePaths else {
          throw .work("the request includes more than \(RequestLimits.includePaths) paths")
        }
        let child = IncludeTree(path: node.path + [key], fetched: fetched)
        node.children.append(child)
        node = child
      }
    }
  }

  /// The fields that any longer path keeps, or `nil` for all. An object is read once, for all the paths to it.
  private func keysBelow(in selection: KeySelection) -> [String]? {
    let lists = children.flatMap { [selection.selected(at: $0.path), $0.keysBelow(in: selection)] }
    return lists.contains(nil) ? nil : lists.flatMap { $0 ?? [] }
  }

  private func findPointers(under parent: IncludeTree) throws(QueryError) {
    guard let key = path.last else { return }
    var seen = Set<ParsePointer>()
    func take(_ value: Value?) {
      if let elements = value?.arrayValue { return elements.forEach(take) }
      if let pointer = value.flatMap(ParsePointer.init(rest:)) {
        if seen.insert(pointer).inserted { pointers.append(pointer) }
      } else if let plain = value?.documentValue, !children.isEmpty {
        holders.append(.plain(plain))
      }
    }
    for holder in parent.holders {
      try fetched.budget.check()
      switch holder {
      case .plain(let plain): take(plain[key])
      case .object(let object, let className):
        guard parent.views[className]?.withWriter(for: object, { $0.shows(key) }) == true else {
          break
        }
        take(object["_p_" + key].flatMap(ParsePointer.init(stored:))?.parseValue ?? object[key])
      }
    }
  }

  private func read(_ pointers: [ParsePointer], keys: [String]?, by reading: ParseReading) throws {
    let fresh = pointers.filter { fetched.asked.insert($0).inserted }
    var byClass = Dictionary(grouping: fresh) { ExactString($0.className) }
    for className in fresh.map(\.className) {
      guard let ids = byClass.removeValue(forKey: ExactString(className))?.map(\.objectId) else { continue }
      var parameters = ParseParameters()
      parameters.where = ["objectId": ["$in": .array(ids.map(Value.string))]]
      parameters.keys = keys
      let results = try reading.find(in: className, parameters, for: .get)
      if !results.objects.isEmpty { fetched.classes[className] = results.view.parseClass }
      for object in results.objects {
        if let id = object.parseID {
          fetched.objects[ParsePointer(className: className, objectId: id)] = object
        }
      }
    }
  }

  private func takeObjects(_ selection: KeySelection, _ reading: ParseReading) throws {
    for pointer in pointers {
      guard let object = fetched.objects[pointer], let parseClass = fetched.classes[pointer.className] else {
        continue
      }
      holders.append(.object(object, className: parseClass.name))
      if views[parseClass.name] == nil {
        var view = reading.view(of: parseClass, isIncluded: true)
        selection.apply(to: &view.writer, at: path)
        view.writer.extraFields = ["__type": "Object", "className": .string(parseClass.name)]
        views[parseClass.name] = view
      }
      if let view = views[parseClass.name] {
        try reading.requireKnownForm(of: CollectionOfOne(object), in: view)
      }
    }
  }

  func inclusion(under key: String) -> (any ParseInclusion)? {
    children.first { $0.path.last?.isBytewiseEqual(to: key) == true }
  }

  func writeObject(at pointer: ParsePointer, to text: inout ByteBuffer) -> Bool {
    // Arrays of pointers multiply at each level. The caller then reports the size or time limit.
    guard (try? fetched.meter.check(size: text.count)) != nil else { return true }
    guard let object = fetched.objects[pointer], let view = views[pointer.className] else { return false }
    view.write(object, to: &text, including: self)
    return true
  }
}
