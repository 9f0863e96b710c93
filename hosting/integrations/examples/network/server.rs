//! The server's end: bytes in, a tick, bytes out.

use std::{
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    time::{Duration, SystemTime},
};

use anyhow::Result;
use renet::{ConnectionConfig, DefaultChannel, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};
use targeting_hosting::{Host, MessageError, Request};

pub const PROTOCOL_ID: u64 = 7;

pub struct Server {
    pub host: Host<u64>,
    pub address: SocketAddr,
    renet: RenetServer,
    transport: NetcodeServerTransport,
}

impl Server {
    pub fn start(host: Host<u64>) -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = socket.local_addr()?;
        let config = ServerConfig {
            current_time: SystemTime::UNIX_EPOCH.elapsed()?,
            max_clients: 8,
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![address],
            // Here a client's id is its actor, and is taken on trust. A real game issues connect tokens.
            authentication: ServerAuthentication::Unsecure,
        };
        let transport = NetcodeServerTransport::new(config, socket)?;
        Ok(Self { host, address, renet: RenetServer::new(ConnectionConfig::default()), transport })
    }

    pub fn frame(&mut self, dt: Duration) -> Result<()> {
        self.renet.update(dt);
        self.transport.update(dt, &mut self.renet)?;
        while let Some(event) = self.renet.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => {
                    if self.host.selection_mut(&()).connect(client_id).is_err() {
                        self.renet.disconnect(client_id);
                    }
                }
                ServerEvent::ClientDisconnected { client_id, .. } => {
                    _ = self.host.disconnect(client_id)
                }
            }
        }
        for actor in self.renet.clients_id() {
            while let Some(bytes) =
                self.renet.receive_message(actor, DefaultChannel::ReliableOrdered)
            {
                match Request::from_bytes(&bytes) {
                    Ok(request) => self.host.selection_mut(&()).handle_request(actor, request)?,
                    // A real game would tell the player to update.
                    Err(error @ MessageError::UnsupportedVersion(_)) => {
                        eprintln!("client {actor}: {error}")
                    }
                    // The channel is reliable, so other bytes that do not decode come from a broken client.
                    Err(_) => self.renet.disconnect(actor),
                }
            }
        }
        self.host.tick(dt, &mut ());
        while let Some((actor, update)) = self.host.poll_update() {
            self.renet.send_message(actor, DefaultChannel::ReliableOrdered, update.to_bytes()?);
        }
        self.transport.send_packets(&mut self.renet);
        Ok(())
    }
}
