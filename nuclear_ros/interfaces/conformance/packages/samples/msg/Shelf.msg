Book[] books
