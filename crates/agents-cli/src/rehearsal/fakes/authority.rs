//! A certificate authority that lasts for one rehearsal. Its key is never written down.

use std::error::Error;
use std::sync::Arc;

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, KeyUsagePurpose,
};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection};

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new() -> Result<Self, rcgen::Error> {
        let mut own = CertificateParams::default();
        own.distinguished_name.push(DnType::CommonName, "Gatewright rehearsal");
        own.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        own.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        Ok(Self(CertifiedIssuer::self_signed(own, KeyPair::generate()?)?))
    }

    /// In PEM.
    pub fn certificate(&self) -> String {
        self.0.pem()
    }

    /// A word that nobody can guess.
    pub fn password(&self) -> String {
        gatewright_rules::digest(self.0.key().serialize_der())
    }

    /// The server's side of a TLS connection to `host`.
    pub fn answer_as(&self, host: &str) -> Result<ServerConnection, Box<dyn Error + Send + Sync>> {
        let mut leaf = CertificateParams::new([host.to_owned()])?;
        // Python insists on it from 3.13.
        leaf.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        let chain = vec![leaf.signed_by(&key, &self.0)?.der().clone()];
        #[expect(deprecated, reason = "loopback needs no post-quantum key exchange")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, PrivatePkcs8KeyDer::from(key.serialize_der()).into())?;
        // In this order, so that only gRPC, which offers nothing else, gets HTTP/2.
        config.alpn_protocols = vec![b"http/1.1".to_vec(), b"h2".to_vec()];
        Ok(ServerConnection::new(Arc::new(config))?)
    }
}
