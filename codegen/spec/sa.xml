<?xml version="1.0"?>
<!-- SPDX-License-Identifier: BSD-2-Clause -->
<!-- Records of subnet administration. In a table, each is padded to a multiple of 8 bytes. -->
<spec>
  <enum name="selector" bits="2">
    <value name="greater" number="0" label="greater than"/>
    <value name="less" number="1" label="less than"/>
    <value name="exactly" number="2" label="exactly"/>
    <value name="best" number="3" label="best available"/>
  </enum>

  <enum name="join_state" bits="4" flags="true">
    <value name="full_member" number="0x1" label="FullMember"/>
    <value name="non_member" number="0x2" label="NonMember"/>
    <value name="send_only_non_member" number="0x4" label="SendOnlyNonMember"/>
    <value name="send_only_full_member" number="0x8" label="SendOnlyFullMember"/>
  </enum>

  <!-- In the CapabilityMask and CapabilityMask2 of the SA's ClassPortInfo. -->
  <enum name="sa_cap" bits="16" flags="true">
    <value name="optional_records" number="0x0100" label="OptionalRecords"/>
    <value name="ud_multicast" number="0x0200" label="UDMulticast"/>
    <value name="multi_path" number="0x0400" label="MultiPath"/>
    <value name="reinit" number="0x0800" label="Reinit"/>
    <value name="capability_mask_match" number="0x2000" label="CapabilityMaskMatch"/>
  </enum>

  <enum name="sa_cap2" bits="27" flags="true">
    <value name="qos" number="0x0002" label="QoS"/>
    <value name="extended_speeds" number="0x0080" label="ExtendedSpeeds"/>
  </enum>

  <!-- Without this, the SA adds QDR to the legacy speeds of a link with an extended speed. -->
  <enum name="port_info_option" bits="8" flags="true">
    <value name="extended_speeds" number="0x80" label="ExtendedSpeeds"/>
  </enum>

  <struct name="NodeRecord" bytes="108" class="sa" id="0x0011" record="true">
    <field name="LID" at="0" bits="16"/>
    <reserved at="16" bits="16"/>
    <field name="NodeInfo" at="32" bits="320" struct="NodeInfo"/>
    <field name="NodeDescription" at="352" bits="512" struct="NodeDescription"/>
  </struct>

  <struct name="PortInfoRecord" bytes="68" class="sa" id="0x0012" record="true">
    <field name="EndportLID" at="0" bits="16"/>
    <field name="PortNum" at="16" bits="8"/>
    <field name="Options" at="24" bits="8" enum="port_info_option"/>
    <field name="PortInfo" at="32" bits="512" struct="PortInfo"/>
  </struct>

  <struct name="SwitchInfoRecord" bytes="24" class="sa" id="0x0014" record="true">
    <field name="LID" at="0" bits="16"/>
    <reserved at="16" bits="16"/>
    <field name="SwitchInfo" at="32" bits="160" struct="SwitchInfo"/>
  </struct>

  <struct name="LFTRecord" bytes="72" class="sa" id="0x0015" record="true">
    <field name="LID" at="0" bits="16"/>
    <field name="BlockNum" at="16" bits="16"/>
    <reserved at="32" bits="32"/>
    <field name="LinearForwardingTable" at="64" bits="512" struct="LinearForwardingTable"/>
  </struct>

  <struct name="SMInfoRecord" bytes="25" class="sa" id="0x0018" record="true">
    <field name="LID" at="0" bits="16"/>
    <reserved at="16" bits="16"/>
    <field name="SMInfo" at="32" bits="168" struct="SMInfo"/>
  </struct>

  <struct name="LinkRecord" bytes="8" class="sa" id="0x0020" record="true">
    <field name="FromLID" at="0" bits="16"/>
    <field name="FromPort" at="16" bits="8"/>
    <field name="ToPort" at="24" bits="8"/>
    <field name="ToLID" at="32" bits="16"/>
    <reserved at="48" bits="16"/>
  </struct>

  <struct name="GUIDInfoRecord" bytes="72" class="sa" id="0x0030" record="true">
    <field name="LID" at="0" bits="16"/>
    <field name="BlockNum" at="16" bits="8"/>
    <reserved at="24" bits="8"/>
    <reserved at="32" bits="32"/>
    <field name="GUIDInfo" at="64" bits="512" struct="GUIDInfo"/>
  </struct>

  <struct name="ServiceRecord" bytes="176" class="sa" id="0x0031" record="true">
    <field name="ServiceID" at="0" bits="64" type="hex"/>
    <field name="ServiceGID" at="64" bits="128" type="gid"/>
    <field name="ServiceP_Key" at="192" bits="16" type="hex"/>
    <reserved at="208" bits="16"/>
    <field name="ServiceLease" at="224" bits="32"/>
    <field name="ServiceKey" at="256" bits="128" type="bytes" secret="true"/>
    <field name="ServiceName" at="384" bits="512" type="text"/>
    <field name="ServiceData8" at="896" bits="8" type="hex" count="16" components="16"/>
    <field name="ServiceData16" at="1024" bits="16" type="hex" count="8" components="8"/>
    <field name="ServiceData32" at="1152" bits="32" type="hex" count="4" components="4"/>
    <field name="ServiceData64" at="1280" bits="64" type="hex" count="2" components="2"/>
  </struct>

  <struct name="P_KeyTableRecord" bytes="72" class="sa" id="0x0033" record="true">
    <field name="LID" at="0" bits="16"/>
    <field name="BlockNum" at="16" bits="16"/>
    <field name="PortNum" at="32" bits="8"/>
    <reserved at="40" bits="24"/>
    <field name="P_KeyTable" at="64" bits="512" struct="P_KeyTable"/>
  </struct>

  <struct name="PathRecord" bytes="64" class="sa" id="0x0035" record="true">
    <field name="ServiceID" at="0" bits="64" type="hex" components="2"/>
    <field name="DGID" at="64" bits="128" type="gid"/>
    <field name="SGID" at="192" bits="128" type="gid"/>
    <field name="DLID" at="320" bits="16"/>
    <field name="SLID" at="336" bits="16"/>
    <field name="RawTraffic" at="352" bits="1"/>
    <reserved at="353" bits="3"/>
    <field name="FlowLabel" at="356" bits="20"/>
    <field name="HopLimit" at="376" bits="8"/>
    <field name="TClass" at="384" bits="8" symbol="tclass"/>
    <field name="Reversible" at="392" bits="1"/>
    <field name="NumbPath" at="393" bits="7"/>
    <field name="P_Key" at="400" bits="16" type="hex"/>
    <field name="QoSClass" at="416" bits="12" symbol="qos_class"/>
    <field name="SL" at="428" bits="4"/>
    <field name="MTUSelector" at="432" bits="2" enum="selector"/>
    <field name="MTU" at="434" bits="6" enum="mtu"/>
    <field name="RateSelector" at="440" bits="2" enum="selector"/>
    <field name="Rate" at="442" bits="6" enum="rate"/>
    <field name="PacketLifeTimeSelector" at="448" bits="2" enum="selector"/>
    <field name="PacketLifeTime" at="450" bits="6"/>
    <field name="Preference" at="456" bits="8"/>
    <reserved at="464" bits="48"/>
  </struct>

  <struct name="MCMemberRecord" bytes="52" class="sa" id="0x0038" record="true">
    <field name="MGID" at="0" bits="128" type="gid"/>
    <field name="PortGID" at="128" bits="128" type="gid"/>
    <field name="Q_Key" at="256" bits="32" type="hex"/>
    <field name="MLID" at="288" bits="16" type="hex"/>
    <field name="MTUSelector" at="304" bits="2" enum="selector"/>
    <field name="MTU" at="306" bits="6" enum="mtu"/>
    <field name="TClass" at="312" bits="8" symbol="tclass"/>
    <field name="P_Key" at="320" bits="16" type="hex"/>
    <field name="RateSelector" at="336" bits="2" enum="selector"/>
    <field name="Rate" at="338" bits="6" enum="rate"/>
    <field name="PacketLifeTimeSelector" at="344" bits="2" enum="selector"/>
    <field name="PacketLifeTime" at="346" bits="6"/>
    <field name="SL" at="352" bits="4"/>
    <field name="FlowLabel" at="356" bits="20"/>
    <field name="HopLimit" at="376" bits="8"/>
    <field name="Scope" at="384" bits="4"/>
    <field name="JoinState" at="388" bits="4" enum="join_state"/>
    <field name="ProxyJoin" at="392" bits="1"/>
    <reserved at="393" bits="23"/>
  </struct>

  <!-- Sent by GetMulti, and answered with PathRecords. -->
  <struct name="MultiPathRecord" bytes="200" class="sa" id="0x003a" record="true">
    <field name="RawTraffic" at="0" bits="1"/>
    <reserved at="1" bits="3"/>
    <field name="FlowLabel" at="4" bits="20"/>
    <field name="HopLimit" at="24" bits="8"/>
    <field name="TClass" at="32" bits="8" symbol="tclass"/>
    <field name="Reversible" at="40" bits="1"/>
    <field name="NumbPath" at="41" bits="7"/>
    <field name="P_Key" at="48" bits="16" type="hex"/>
    <field name="QoSClass" at="64" bits="12" symbol="qos_class"/>
    <field name="SL" at="76" bits="4"/>
    <field name="MTUSelector" at="80" bits="2" enum="selector"/>
    <field name="MTU" at="82" bits="6" enum="mtu"/>
    <field name="RateSelector" at="88" bits="2" enum="selector"/>
    <field name="Rate" at="90" bits="6" enum="rate"/>
    <field name="PacketLifeTimeSelector" at="96" bits="2" enum="selector"/>
    <field name="PacketLifeTime" at="98" bits="6"/>
    <field name="ServiceID8MSB" at="104" bits="8" type="hex" symbol="service_id_8msb"/>
    <field name="IndependenceSelector" at="112" bits="2"/>
    <reserved at="114" bits="6"/>
    <field name="SGIDCount" at="120" bits="8"/>
    <field name="DGIDCount" at="128" bits="8"/>
    <field name="ServiceID56LSB" at="136" bits="56" type="hex" symbol="service_id_56lsb"/>
    <!-- The sources, then the destinations: as many as one MAD holds. -->
    <field name="SDGID" at="192" bits="128" type="gid" count="11" components="0"/>
  </struct>

  <struct name="InformInfoRecord" bytes="60" class="sa" id="0x00f3" record="true">
    <field name="SubscriberGID" at="0" bits="128" type="gid"/>
    <field name="Enum" at="128" bits="16"/>
    <reserved at="144" bits="48"/>
    <field name="InformInfo" at="192" bits="288" struct="InformInfo"/>
  </struct>
</spec>
