import GeoQuery
import Testing

@testable import GeoQueryFiles

/// Plain rows and cells take a quicker way, which must give what the full one gives.
@Suite struct QuickReadingTests {
  /// Every text of up to `length` of these characters.
  private func texts(of alphabet: String, upTo length: Int) -> [String] {
    length == 0
      ? [""] : [""] + texts(of: alphabet, upTo: length - 1).flatMap { text in alphabet.map { text + [$0] } }
  }

  @Test func `the quick kind of a cell is the full one`() {
    let cells =
      texts(of: "0189.-", upTo: 5).dropFirst() + [
        "1e5", "179.9", "999999999999999999", "9223372036854775808", "-71.12710000000001",
        "-122.419415500000013579", "1234567890123456.5x", "true", "FALSE", "n/a", "Null", "fine", "trees",
        "x",
        "2024-01-05", "unknown", "missing", "not known", "undefined", "none", "nan", "tbd", "NA",
      ]
    var scratch = PackedWriter()
    var quickCount = 0
    for cell in cells {
      // Digits follow the cell, and must not count.
      (cell + String(repeating: "7", count: CellKind.plainReach)).withBytes { padded in
        let text = padded.part(0..<cell.utf8.count)
        for axis in [nil, Axis.latitude, .longitude] {
          guard let start = text.baseAddress,
            let quick = CellKind(plain: start, length: text.count, isDegrees: axis != nil)
          else { continue }
          let full = if let axis { CellKind(text, axis: axis) } else { CellKind(text, scratch: &scratch) }
          if quick != full { Issue.record("\(cell) is \(full), not \(quick)") }
          quickCount += 1
        }
      }
    }
    #expect(quickCount > 1000)
  }

  @Test(arguments: [0, 61]) func `the quick split of a row is the full one`(indent: Int) {
    let syntax = RowSyntax(delimiter: UInt8(ascii: ","))
    var quickCount = 0
    for row in texts(of: "a, \"\r|", upTo: 5) {
      let padding = String(repeating: "x", count: 140)
      (String(padding.prefix(indent)) + row.replacing("|", with: "\n") + "\n" + padding).withBytes { text in
        var (quick, full) = ([Range<Int>](), [Range<Int>]())
        guard let end = syntax.splitPlain(text, from: 0, take: { quick.append($0.range) }) else { return }
        let fullEnd = syntax.split(text, from: 0) { full.append($0.range) }.end
        if (end, quick) != (fullEnd, full) {
          Issue.record("\(row.debugDescription) is \(full), not \(quick)")
        }
        quickCount += 1
      }
    }
    #expect(quickCount > 1000)
  }
}
