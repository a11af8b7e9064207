//! What SOPS has encrypted. Such a value is unknown, and any edit beside it breaks the signature.

use super::manifest::Object;
use super::placeholder::is_ciphertext;
use crate::path::FieldPath;
use crate::yaml::Node;

impl Object<'_> {
    /// SOPS adds its key to every document of a file.
    pub(crate) fn is_encrypted(&self) -> bool {
        let mac = self.item().get_in(&["sops", "mac"]);
        mac.and_then(Node::as_str).is_some_and(is_ciphertext)
    }

    pub(crate) fn is_encrypted_at(&self, field: &FieldPath) -> bool {
        let text = || self.node.at(field).and_then(Node::as_str);
        self.is_encrypted() && text().is_some_and(is_ciphertext)
    }

    pub(crate) fn encrypted_fields(&self) -> Vec<FieldPath> {
        let mut fields = Vec::new();
        if self.is_encrypted() {
            collect(self.node, &FieldPath::default(), &mut fields);
        }
        fields
    }
}

fn collect(node: Node<'_>, path: &FieldPath, fields: &mut Vec<FieldPath>) {
    if node.as_str().is_some_and(is_ciphertext) {
        fields.push(path.clone());
    }
    for (at, item) in node.items().enumerate() {
        collect(item, &path.index(at), fields);
    }
    for (key, value) in node.entries() {
        collect(value, &path.named(key), fields);
    }
}
