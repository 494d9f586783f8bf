extension String {
  /// The text with control and direction-override characters spelt out, so it cannot drive a terminal.
  package var escapingControlCharacters: String {
    var escaped = ""
    for scalar in unicodeScalars {
      switch scalar.value {
      case 0x09: escaped += "\\t"
      case 0x0A: escaped += "\\n"
      case 0x0D: escaped += "\\r"
      case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069:
        escaped += "\\u{\(String(scalar.value, radix: 16))}"
      default: escaped.unicodeScalars.append(scalar)
      }
    }
    return escaped
  }

  /// A hint that names the nearest of `known`, if one is near enough.
  package func didYouMean(among known: [String]) -> String? {
    closestMatch(in: known).map { "did you mean \($0.quoted)?" }
  }

  /// A hint that names the nearest of `known`, or else all of them.
  package func suggestion(among known: [String]) -> String {
    didYouMean(among: known) ?? "write one of \(known.joined(separator: ", "))"
  }

  /// The text cut to a length that suits a message.
  package var abbreviated: String {
    let head = unicodeScalars.prefix(80)
    return head.endIndex == endIndex ? self : String(head) + "…"
  }

  /// A user's text as messages quote it.
  package var quoted: String { "'\(abbreviated)'" }

  /// The candidate that this text most likely misspells, if one is close enough to suggest.
  package func closestMatch(in candidates: some Sequence<String>) -> String? {
    guard utf8.count <= 100 else { return nil }
    let typed = Array(lowercased().utf8)
    var best: (name: String, distance: Int)?
    let allowed = Swift.max(1, typed.count / 3)
    for candidate in candidates where abs(candidate.utf8.count - typed.count) <= allowed {
      let distance = editDistance(typed, Array(candidate.lowercased().utf8))
      // Text that has nothing in common with a name does not misspell it.
      guard distance < Swift.max(typed.count, candidate.utf8.count) else { continue }
      if distance < best?.distance ?? allowed + 1 { best = (candidate, distance) }
    }
    return best?.name
  }
}

/// Insertions, deletions, replacements and swaps of neighbours each count as one.
private func editDistance(_ a: [UInt8], _ b: [UInt8]) -> Int {
  var (older, previous) = ([Int](), Array(0...b.count))
  for i in a.indices {
    var row = [i + 1]
    for j in b.indices {
      var cost = min(previous[j + 1] + 1, row[j] + 1, previous[j] + (a[i] == b[j] ? 0 : 1))
      if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { cost = min(cost, older[j - 1] + 1) }
      row.append(cost)
    }
    (older, previous) = (previous, row)
  }
  return previous[b.count]
}

extension Int {
  /// `1 row`, `2 rows`.
  package func counted(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}

extension Double {
  /// The number for a message: `90`, not `90.0`.
  package var shortText: String { abs(self) < 1e15 && self == rounded() ? String(Int64(self)) : description }
}

extension String {
  package var trimmingSpaces: String {
    var text = drop(while: \.isWhitespace)
    while text.last?.isWhitespace == true { text.removeLast() }
    return String(text)
  }
}
