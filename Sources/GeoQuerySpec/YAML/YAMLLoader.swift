import GeoQuery

/// Builds the tree of a YAML text without recursion, and stops at the first thing past a limit.
struct YAMLLoader {
  /// What a node would come to with every alias written out.
  private struct Size {
    var nodeCount = 1
    var byteCount = 0
    var depth = 0
  }

  /// A list or mapping whose end has not come yet.
  private struct OpenCollection {
    let opening: YAMLEvents.Event
    let isList: Bool
    /// Where its children start in ``pending``.
    let start: Int
    var size = Size(depth: 1)
    var isAfterMergeKey = false

    mutating func add(_ child: Size, isMergeKey: Bool) {
      size.nodeCount += child.nodeCount
      size.byteCount += child.byteCount
      size.depth = max(size.depth, child.depth + (isAfterMergeKey ? 0 : 1))
      isAfterMergeKey = isMergeKey && !isList
    }
  }

  private static let maxNodes = 20_000_000
  private static let maxAliasedNodes = 1_000_000
  /// An Extended JSON wrapper is a scalar, but takes up to two levels while it is open.
  private static let wrapperDepth = 2

  private let maxDepth: Int
  private let tree = YAMLTree()
  private var open: [OpenCollection] = []
  /// The children of the open collections.
  private var pending: [YAMLTree.Index] = []
  private var anchors: [String: (node: YAMLNode, size: Size)] = [:]
  private var aliased = (nodes: 0, bytes: 0)
  private var root: YAMLNode?

  static func load(_ bytes: [UInt8], maxDepth: Int, maxBytes: Int = Limits.maxBytes) throws(YAMLError)
    -> YAMLNode
  {
    guard bytes.count <= maxBytes else {
      throw YAMLError(QueryError(.limit, "the YAML is larger than \(maxBytes >> 20) MiB"), line: 1)
    }
    var loader = YAMLLoader(maxDepth: maxDepth)
    let events = YAMLEvents(bytes)
    while true {
      let event = try events.next()
      guard case .streamEnd = event.kind else {
        try loader.take(event)
        continue
      }
      guard let root = loader.root else { throw YAMLError("the YAML is empty", line: 1) }
      return root
    }
  }

  private mutating func take(_ event: YAMLEvents.Event) throws(YAMLError) {
    let line = event.start.line + 1
    switch event.kind {
    case .streamEnd: break
    case .documentStart:
      guard root == nil else {
        throw YAMLError("a second YAML document starts here", hint: "keep one to a file", line: line)
      }
    case .listStart: try begin(event, isList: true)
    case .mappingStart: try begin(event, isList: false)
    case .collectionEnd: try end(open.removeLast(), at: event.end)
    case .scalar(let text, let isPlain):
      let node = try scalar(text, isPlain: isPlain, event)
      try add(node, Size(byteCount: text.count), anchor: event.anchor)
    case .alias(let name): try addAlias(name, event)
    }
  }

  private mutating func add(_ node: YAMLNode, _ size: Size, anchor: String?) throws(YAMLError) {
    guard size.depth <= maxDepth else { throw tooDeep(line: node.line) }
    guard tree.records.count <= Self.maxNodes else {
      throw YAMLError(QueryError(.limit, "the YAML has more than 20,000,000 nodes"), line: node.line)
    }
    if let anchor {
      anchors[anchor] = (node, size)
      tree.anchors[node.index] = anchor
    }
    guard let last = open.indices.last else {
      root = node
      return
    }
    open[last].add(size, isMergeKey: (pending.count - open[last].start).isMultiple(of: 2) && node.isMergeKey)
    pending.append(node.index)
  }

  private func tooDeep(line: Int) -> YAMLError {
    YAMLError(QueryError(.limit, "the YAML is nested more than \(maxDepth) levels deep"), line: line)
  }

  private func scalar(_ text: Bytes, isPlain: Bool, _ event: YAMLEvents.Event) throws(YAMLError) -> YAMLNode {
    var record: YAMLTree.Record
    if let tag = event.tag {
      guard let value = CoreSchema.value(of: text, tag: tag) else {
        throw Self.unfit(tag, line: event.start.line + 1)
      }
      record = .init(.tagged, tree.values.store([value]), from: event.start, to: event.end)
    } else {
      record = .init(isPlain ? .plain : .quoted, tree.store(text), from: event.start, to: event.end)
    }
    record.isBlock = event.isBlock
    return tree.add(record)
  }

  private mutating func addAlias(_ name: String, _ event: YAMLEvents.Event) throws(YAMLError) {
    let line = event.start.line + 1
    guard let (node, size) = anchors[name] else {
      throw YAMLError("the alias \("*\(name)".quoted) has no finished anchor before it", line: line)
    }
    aliased = (aliased.nodes + size.nodeCount, aliased.bytes + size.byteCount)
    guard aliased.nodes <= Self.maxAliasedNodes, aliased.bytes <= Limits.maxBytes else {
      throw YAMLError(
        QueryError(.limit, "the YAML's aliases expand to more than 1,000,000 nodes or 16 MiB"), line: line)
    }
    var record = node.record
    (record.start, record.end, record.isBlock, record.isAlias) = (event.start, event.end, false, true)
    try add(tree.add(record), size, anchor: nil)
  }

  private mutating func begin(_ event: YAMLEvents.Event, isList: Bool) throws(YAMLError) {
    let line = event.start.line + 1
    guard open.count < maxDepth + Self.wrapperDepth else { throw tooDeep(line: line) }
    if let tag = event.tag, tag != "!", tag != CoreSchema.tagPrefix + (isList ? "seq" : "map") {
      throw Self.unfit(tag, line: line)
    }
    if let anchor = event.anchor { anchors[anchor] = nil }
    open.append(OpenCollection(opening: event, isList: isList, start: pending.count))
  }

  private mutating func end(_ collection: OpenCollection, at closing: YAMLNode.Mark) throws(YAMLError) {
    let opening = collection.opening
    let children = tree.children.store(pending[collection.start...])
    pending.removeLast(children.count)
    let end =
      opening.isBlock ? children.last.map { tree.records[Int(tree.children[$0])].end } ?? closing : closing
    var size = collection.size
    var record = YAMLTree.Record(collection.isList ? .list : .mapping, children, from: opening.start, to: end)
    if !collection.isList, !tree.hasOnlyOrdinaryKeys(children) {
      let entries = try YAMLNode.Entry.merging(
        tree.children[children].map { YAMLNode(tree: tree, index: $0) })
      tree.children.removeLast(children.count)
      if let scalar = try Self.scalar(wrappedIn: entries, depth: size.depth, line: opening.start.line + 1) {
        record = .init(.wrapper, tree.values.store([scalar]), from: opening.start, to: end)
        size.depth = 0
      } else {
        let children = entries.flatMap { [$0.keyNode.index, $0.value.index] }
        record = .init(.mapping, tree.children.store(children), from: opening.start, to: end)
      }
    }
    record.isBlock = opening.isBlock
    try add(tree.add(record), size, anchor: opening.anchor)
  }

  private static func scalar(wrappedIn entries: [YAMLNode.Entry], depth: Int, line: Int) throws(YAMLError)
    -> Value?
  {
    guard entries.first?.key.utf8.first == UInt8(ascii: "$") else { return nil }
    // No wrapper is deep or long, so an outline of such a mapping is enough to judge it.
    let outline = entries.prefix(3).map { ($0.key, depth <= wrapperDepth ? $0.value.value : .null) }
    do {
      let value = try ExtendedJSON.interpret(Document(outline))
      return value.documentValue == nil ? value : nil
    } catch {
      throw YAMLError(error, line: line)
    }
  }

  private static func unfit(_ tag: String, line: Int) -> YAMLError {
    YAMLError(
      "the tag \(tag.quoted) does not apply here",
      hint: "write other types in Extended JSON, such as {$date: …}", line: line)
  }
}
