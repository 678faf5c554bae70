// Empty, and read after report.typ: override this file to add rules without copying ours.
