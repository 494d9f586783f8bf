import GeoQuery

extension YAMLNode.Entry {
  /// The entries of a mapping whose keys and values alternate in `children`, with `<<` resolved.
  ///
  /// A key keeps its first position. A written value beats a merged one, and an earlier merge a later.
  static func merging(_ children: [YAMLNode]) throws(YAMLError) -> [Self] {
    var entries: [Self] = []
    var seen: [[UInt8]: (index: Int, isMerged: Bool)] = [:]
    for index in stride(from: 0, to: children.count, by: 2) {
      let entry = Self(keyNode: children[index], value: children[index + 1])
      let line = entry.keyNode.line
      guard let text = entry.keyNode.spelling else {
        throw YAMLError("a key must be text or a number", line: line)
      }
      if let plain = entry.keyNode.plainText {
        guard !plain.utf8.starts(with: "\u{A0}".utf8),
          !plain.withBytes({ $0.includes(Array(":\u{A0}".utf8)) })
        else {
          throw YAMLError.noBreakSpace(line: line)
        }
        if plain == "<<" {
          for entry in try merged(from: entry.value) where seen[Array(entry.key.utf8)] == nil {
            seen[Array(entry.key.utf8)] = (entries.count, true)
            entries.append(entry)
          }
          continue
        }
      }
      let earlier = seen[Array(text.utf8)]
      if let earlier, !earlier.isMerged {
        let first = entries[earlier.index].keyNode.line
        throw YAMLError("the key \(text.quoted) is repeated; it first stands on line \(first)", line: line)
      }
      seen[Array(text.utf8)] = (earlier?.index ?? entries.count, false)
      if let earlier { entries[earlier.index] = entry } else { entries.append(entry) }
    }
    return entries
  }

  private static func merged(from value: YAMLNode) throws(YAMLError) -> [Self] {
    var entries: [Self] = []
    for source in value.elements ?? [value] {
      guard let more = source.entries else {
        throw YAMLError("'<<' merges a mapping or a list of them", line: source.line)
      }
      entries += more
    }
    return entries
  }
}

extension YAMLTree {
  /// Whether a small mapping's keys are distinct ASCII texts, with no merge and no Extended JSON among them.
  func hasOnlyOrdinaryKeys(_ range: Range<Int>) -> Bool {
    func key(at place: Int) -> Bytes? { YAMLNode(tree: self, index: children[place]).bytes }
    return range.count <= 64
      && stride(from: range.lowerBound, to: range.upperBound, by: 2).allSatisfy { place in
        guard let text = key(at: place),
          text.allSatisfy({ $0 < 0x80 && $0 != UInt8(ascii: "<") && $0 != UInt8(ascii: "$") })
        else { return false }
        return !stride(from: range.lowerBound, to: place, by: 2).contains {
          key(at: $0)?.equals(text) == true
        }
      }
  }
}
