//! A client's end: a mirror, and the socket that feeds it.

use std::{
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    time::{Duration, SystemTime},
};

use anyhow::Result;
use renet::{ConnectionConfig, DefaultChannel, RenetClient};
use renet_netcode::{ClientAuthentication, NetcodeClientTransport};
use targeting_hosting::{SelectionMirror, Update};

use crate::server::PROTOCOL_ID;

pub struct Client {
    pub actor: u64,
    pub mirror: SelectionMirror<u64>,
    renet: RenetClient,
    transport: NetcodeClientTransport,
}

impl Client {
    pub fn connect(server_addr: SocketAddr, actor: u64) -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        let login = ClientAuthentication::Unsecure {
            protocol_id: PROTOCOL_ID,
            client_id: actor,
            server_addr,
            user_data: None,
        };
        let transport =
            NetcodeClientTransport::new(SystemTime::UNIX_EPOCH.elapsed()?, login, socket)?;
        Ok(Self {
            actor,
            mirror: SelectionMirror::new(),
            renet: RenetClient::new(ConnectionConfig::default()),
            transport,
        })
    }

    pub fn frame(&mut self, dt: Duration) -> Result<()> {
        self.renet.update(dt);
        self.transport.update(dt, &mut self.renet)?;
        if self.renet.is_connected() {
            while let Some(bytes) = self.renet.receive_message(DefaultChannel::ReliableOrdered) {
                self.mirror.apply(Update::from_bytes(&bytes)?)?;
            }
            while let Some(request) = self.mirror.poll_request() {
                self.renet.send_message(DefaultChannel::ReliableOrdered, request.to_bytes()?);
            }
            self.transport.send_packets(&mut self.renet)?;
        }
        Ok(())
    }
}
