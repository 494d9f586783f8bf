/// Finds and compares documents' sort keys as MongoDB does.
///
/// A document with arrays has many candidate keys, one for each element, and sorts by the one that comes first.
struct Sorter: Sendable {
  /// One part of a sort key. It points into its document.
  enum Key {
    case value(PackedValue)
    case missing
    /// Below null, and above MinKey.
    case emptyArray

    fileprivate var rank: Int {
      switch self {
      case .value(let value): value.kind.rank
      case .missing: PackedValue.Kind.null.rank
      case .emptyArray: PackedValue.Kind.null.rank - 1
      }
    }
  }

  private let keys: [SortKey]
  private let paths: [CompiledPath]
  private let descending: UInt32

  init(_ keys: [SortKey]) {
    self.keys = keys
    paths = keys.map { CompiledPath($0.path) }
    descending = keys.reversed().reduce(0) { $0 << 1 | ($1.isAscending ? 0 : 1) }
  }

  /// The number of parts in a key.
  var width: Int { paths.count }

  /// Negative, zero or positive as the key that starts at `first` sorts before, with or after that at `second`.
  @inline(__always)
  func order(_ a: [Key], at first: Int, _ b: [Key], at second: Int) -> Int {
    for part in 0..<width {
      let order: Int
      if case .value(let mine) = a[first + part], case .value(let theirs) = b[second + part] {
        order = mine.order(to: theirs)
      } else {
        order = a[first + part].rank - b[second + part].rank
      }
      if order != 0 { return descending &>> part & 1 == 1 ? -order : order }
    }
    return 0
  }

  /// A numeric sort prefix from a key's first part, or NaN if none. Ties need a full comparison.
  @inline(__always)
  func lead(of part: Key) -> Double {
    guard case .value(let value) = part, let number = value.number else { return .nan }
    return descending & 1 == 1 ? -number : number
  }

  /// Appends the document's key, ``width`` parts long.
  func appendKey(of document: PackedValue, to parts: inout [Key]) throws(QueryError) {
    let start = parts.count
    for path in paths {
      switch Cursor(path, from: 0, in: document) {
      case .done(let key): parts.append(key)
      case .atArray:
        var best: [Key]?
        try expand(paths.map { Cursor($0, from: 0, in: document) }, best: &best)
        parts.replaceSubrange(start..., with: best ?? [])
        return
      }
    }
  }

  /// How far one path has been followed.
  private enum Cursor {
    case done(Key)
    /// Stopped at an array, before step `next`. An array reached by index is not expanded at the path's end.
    case atArray(PackedValue, next: Int, isByPosition: Bool)

    @inline(__always)
    init(_ path: CompiledPath, from first: Int, in container: PackedValue, isByPosition: Bool = false) {
      var value = container
      for index in first..<path.steps.count {
        guard value.isContainer, let next = path.value(ofStep: index, in: value) else {
          self = .done(.missing)
          return
        }
        guard next.kind != .array else {
          self = .atArray(next, next: index + 1, isByPosition: isByPosition && index == first)
          return
        }
        value = next
      }
      self = .done(.value(value))
    }
  }

  /// Tries each element of the one array that the cursors point to.
  private func expand(_ cursors: [Cursor], best: inout [Key]?) throws(QueryError) {
    guard let (array, staysWhole) = try sharedArray(of: cursors) else {
      let key = cursors.map { if case .done(let key) = $0 { key } else { Key.missing } }
      if best.map({ order(key, at: 0, $0, at: 0) < 0 }) ?? true { best = key }
      return
    }
    let byPosition: [Cursor?] = zip(cursors, paths).map { cursor, path in
      guard case .atArray(_, let next, _) = cursor, next < path.steps.count,
        path.steps[next].element(of: array) != nil
      else { return nil }
      return Cursor(path, from: next, in: array, isByPosition: true)
    }
    for element in array.contents.isEmpty ? [nil] : array.elements.map(Optional.some) {
      var advanced = cursors
      for (index, cursor) in cursors.enumerated() {
        guard case .atArray(_, let next, _) = cursor else { continue }
        if next == paths[index].steps.count {
          advanced[index] = .done(element.map { .value(staysWhole ? array : $0) } ?? .emptyArray)
        } else if let element, element.kind == .document, paths[index].value(ofStep: next, in: element) != nil
        {
          guard byPosition[index] == nil else { throw ambiguous(keys[index].path) }
          advanced[index] = Cursor(paths[index], from: next, in: element)
        } else {
          advanced[index] = byPosition[index] ?? .done(.missing)
        }
      }
      try expand(advanced, best: &best)
    }
  }

  private func sharedArray(of cursors: [Cursor]) throws(QueryError) -> (array: PackedValue, staysWhole: Bool)?
  {
    var (shared, staysWhole) = ((array: PackedValue, index: Int)?.none, false)
    for (index, cursor) in cursors.enumerated() {
      guard case .atArray(let array, _, let isByPosition) = cursor else { continue }
      if let shared, shared.array.start != array.start {
        throw QueryError(
          .invalidQuery,
          "cannot sort by \(keys[shared.index].path.text.quoted) and \(keys[index].path.text.quoted): "
            + "a document has them in two separate arrays", hint: "sort by one of them")
      }
      (shared, staysWhole) = ((array, index), staysWhole || isByPosition)
    }
    return shared.map { ($0.array, staysWhole) }
  }

  private func ambiguous(_ path: FieldPath) -> QueryError {
    QueryError(
      .invalidQuery,
      "cannot sort by \(path.text.quoted): in a document, a number in it is both a position and a key")
  }
}
