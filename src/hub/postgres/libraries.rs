//! What to install when a Postgres program cannot load a shared library.

/// What comes before the library's name, from the loaders of glibc, musl and macOS.
const COMPLAINTS: [&str; 3] =
    ["error while loading shared libraries: ", "Error loading shared library ", "Library not loaded: "];

/// By a part of the library's path.
const PACKAGES: [(&str, &str); 4] = [
    ("/opt/openssl", "Homebrew's OpenSSL, with `brew install openssl@3`"),
    (
        "libxml2",
        "the package `libxml2`, or on Arch `libxml2-legacy`. Some newer systems have this version in no package",
    ),
    ("libssl", "OpenSSL's libraries, such as the package `libssl3` or `openssl-libs`"),
    ("libcrypto", "OpenSSL's libraries, such as the package `libssl3` or `openssl-libs`"),
];

/// Completes a sentence that starts with the program's name. None if the complaint is about something else.
pub fn advice(complaint: &str) -> Option<String> {
    let (_, rest) = COMPLAINTS.iter().find_map(|words| complaint.split_once(words))?;
    let library = rest.split([':', '\n']).next()?.trim().trim_matches('\'');
    let package = PACKAGES.iter().find(|(part, _)| library.contains(part)).map(|(_, package)| *package);
    Some(format!("needs {library}, which this system lacks. Install {}", package.unwrap_or("the package that has it")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_loader_s_complaint_names_the_library_and_its_package() {
        for (complaint, library, package) in [
            ("postgres: error while loading shared libraries: libxml2.so.2: cannot open", "libxml2.so.2", "`libxml2`"),
            ("Error loading shared library libzstd.so.1: No such file or directory", "libzstd.so.1", "that has it"),
            (
                "dyld[7]: Library not loaded: /opt/homebrew/opt/openssl@3/lib/libssl.3.dylib\n  Referenced from: <A>",
                "/opt/homebrew/opt/openssl@3/lib/libssl.3.dylib",
                "brew install",
            ),
        ] {
            let advice = advice(complaint).unwrap();
            assert!(advice.starts_with(&format!("needs {library}, ")) && advice.contains(package), "{advice}");
        }
        assert_eq!(advice("Segmentation fault"), None);
    }
}
