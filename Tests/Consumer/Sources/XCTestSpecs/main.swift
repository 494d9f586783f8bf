import GeoQuerySpec
import SQLiteBackend
import XCTest

final class Specs: XCTestCase {}

let sqlite = SpecSubject.backend { documents in try SQLiteBackend(documents) }
let tests = try sqlite.cases(in: [SpecFile.projectFolder + "/mongo/results.yaml"]).map { [sqlite] specCase in
  func test() throws {
    switch sqlite.run(specCase) {
    case .passed: break
    case .unsupported(let reason): throw XCTSkip(reason)
    case .failed(let report): XCTFail(report)
    }
  }
  return (specCase.description, { (_: Specs) in test })
}
XCTMain([testCase(tests)])
