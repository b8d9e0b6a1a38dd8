fn main() {
    // The migrations are embedded, and Cargo does not otherwise notice a new one.
    println!("cargo:rerun-if-changed=migrations");
}
